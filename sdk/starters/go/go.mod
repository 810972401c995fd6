module bot

go 1.26.0
