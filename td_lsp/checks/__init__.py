"""The one protocol of back ends and lints, and what runs them."""
