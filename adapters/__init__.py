"""Everything that touches the world. Packages here share only `adapters.http`."""
