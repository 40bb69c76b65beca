"""A quiz as pools of questions that an LMS sets and grades by itself."""
