"""The networks, data and measurements behind the short lessons."""
