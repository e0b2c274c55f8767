"""HTTP for every remote: TLS, sign-in, limits, and what a failure says about delivery."""
