from quiz.compatibility import finder

finder.install()
