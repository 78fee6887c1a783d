"""From the results of `td_lsp.ide` to the protocol's JSON, one module a feature. See `td_lsp.lsp.feature`."""
