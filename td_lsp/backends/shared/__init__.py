"""The checks that several back ends make, since they read the same model of the target."""
