"""The library's models. Each stands on its origin and faces +z."""
