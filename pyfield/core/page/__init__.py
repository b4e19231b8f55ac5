"""A field in a page: the messages of web/page/protocol.d.ts, as changes to a `Simulation`."""
