"""SQL from people and assistants, on its way to a warehouse and back: guarded, masked, audited."""
