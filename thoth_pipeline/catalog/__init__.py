"""A searchable index of all that is known about a warehouse. It never connects to one."""
