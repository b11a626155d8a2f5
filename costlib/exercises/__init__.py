"""Random problems, for the lessons' quizzes, for practice and for a class's sheets alike."""
