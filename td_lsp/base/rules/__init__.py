"""The rules of the layers below the back ends and lints, one module an area."""
