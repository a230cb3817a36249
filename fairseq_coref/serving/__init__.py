"""Many texts: batch jobs, a cluster and the server."""
