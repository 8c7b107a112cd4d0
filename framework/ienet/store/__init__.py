"""MongoDB: the private server, and everything that ienet keeps in a database. No other package knows pymongo."""
