"""The exercises: a folder a topic, a module an exercise. Modules that start with `_` are shared code."""
