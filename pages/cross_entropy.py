from costlib.ui import shell

t = shell.enter()
