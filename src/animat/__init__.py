"""Artificial animals that learn from their own happiness."""
