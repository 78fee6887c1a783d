from td_lsp.cli.main import main

main()
