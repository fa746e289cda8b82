"""The pages of short lessons. A lesson is a few words, its knobs, and a function that draws it."""
