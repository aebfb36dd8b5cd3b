version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    gocritic:
      disabled-checks: [ifElseChain]
    misspell:
      mode: restricted
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: redefines-builtin-id
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
