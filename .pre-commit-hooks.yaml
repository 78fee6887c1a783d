- id: td-lsp
  name: td-lsp
  description: Checks each TableGen root that includes a changed file
  entry: td-lsp check
  language: python
  files: '\.td$'
  # LLVM's tests are faulty on purpose. What lies in a test/lib folder is built.
  exclude: '(^|/)test/(?!lib/)'
  # One process checks each root once, however many of its files have changed.
  require_serial: true
