// Prints the treasury contract's bytecode, which is kept beside it as Treasury.bin.
// Usage: node compile-treasury.js > ../../../examples/hollows-treasury/Treasury.bin
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import solc from "solc";

const source = new URL("../../../examples/hollows-treasury/Treasury.sol", import.meta.url);
const input = {
  language: "Solidity",
  sources: { "Treasury.sol": { content: readFileSync(source, "utf8") } },
  settings: {
    evmVersion: "cancun",
    optimizer: { enabled: true },
    metadata: { appendCBOR: false }, // so that comments and line ends change nothing
    outputSelection: { "*": { Treasury: ["evm.bytecode.object"] } },
  },
};
const { errors = [], contracts } = JSON.parse(solc.compile(JSON.stringify(input)));
assert.deepEqual(errors.map((e) => e.formattedMessage), []);
console.log(contracts["Treasury.sol"].Treasury.evm.bytecode.object);
