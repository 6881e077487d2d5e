"""The review page: a thin caller of review/, catalog/ and assistant/, rendered on the server."""
