"""OnBase's SOAP services: requests built by zeep from the site's WSDL, posted by httpx."""
