"""The Homework page: an exercise as its sheet gives it, and the student's answers, marked."""
