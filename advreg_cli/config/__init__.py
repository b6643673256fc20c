"""YAML in, a validated experiment out."""
