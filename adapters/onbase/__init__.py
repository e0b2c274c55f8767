"""This package calls OnBase's two SOAP services: one updates keywords, one archives documents."""
