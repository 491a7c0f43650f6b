"""Everything that knows the gateway: the client, command registration, click routing and outage detection."""
