# The bias of x8 in one cell of Table 4 of Cafri and Bailey (2016), by R's randomForest.
# Run: Rscript tests/reference/check_table4.R. docs/accuracy.md quotes the result.
suppressMessages(library(randomForest))
set.seed(1)
n <- 1000
beta <- 0.05
r <- sin(pi * 0.5 / 2) # normals whose signs have a correlation of 0.5

one_case <- function() {
  X <- matrix(sample(c(-1, 1), n * 42, TRUE), n)
  X[, 3:7] <- (sample(0:30, n * 5, TRUE) - 15) / sqrt(80)
  X[, c(1, 2, 8)] <- sign(sqrt(r) * rnorm(n) + sqrt(1 - r) * matrix(rnorm(3 * n), n))
  forest <- randomForest(X, beta * (X[, 1] + X[, 2]) + rnorm(n), mtry = 42, ntree = 30)
  mean_at <- function(value) mean(predict(forest, replace(X, col(X) == 8, value)))
  (mean_at(1) - mean_at(-1)) / 2
}

errors <- 0 - replicate(400, one_case())
cat(sprintf("bias %.4f +- %.4f\n", mean(errors), sd(errors) / sqrt(length(errors))))
