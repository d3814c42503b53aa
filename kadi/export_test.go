package kadi

// Pipe lets tests link brokers in memory.
var Pipe = pipe
