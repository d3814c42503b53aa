version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # the rules are deterministic, so exact floats are worth asserting
        - require-error # whether a test can go on after a failure is its author's call
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing
    rules:
      # websocket.Dial documents that its caller never closes the response body.
      - linters: [bodyclose]
        source: websocket\.Dial\(

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
