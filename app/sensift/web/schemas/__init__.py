"""Request and response models of the JSON API. Their field names are the wire format."""
