module github.com/hopdenoise/hopdenoise/hopfield/internal/_generate

go 1.26.0
