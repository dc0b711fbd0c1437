# Times one R package on one table, on one thread, and prints each figure as it comes.
# Arguments: package, CSV file whose last column is y, mtry, trees, and "forest" or "subsample".
args <- commandArgs(TRUE)
suppressMessages(library(args[1], character.only = TRUE))
options(rf.cores = 1, mc.cores = 1)
d <- read.csv(args[2], stringsAsFactors = TRUE)
X <- d[names(d) != "y"]
mtry <- as.integer(args[3])
trees <- as.integer(args[4])

# R's clock ticks in milliseconds, so a short job is timed as the mean of many runs.
cpu_seconds <- function(work, budget = 0.3) {
  start <- proc.time()
  runs <- 0
  while ((spent <- sum((proc.time() - start)[1:2])) < budget) {
    work()
    runs <- runs + 1
  }
  spent / runs
}
status_mb <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) * 1024 / 1e6
}

# Both try every threshold, draw n rows with replacement, and split nodes of six draws or more.
if (args[1] == "ranger") {
  fit <- function(importance = "none") ranger(
    x = X, y = d$y, num.trees = trees, mtry = mtry, min.node.size = 5, importance = importance,
    respect.unordered.factors = "order", num.threads = 1, verbose = FALSE
  )
  predictions <- function(forest) predict(forest, X, num.threads = 1, verbose = FALSE)
  permuted <- "permutation"
} else {
  fit <- function(importance = "none") rfsrc(
    y ~ ., d, ntree = trees, mtry = mtry, nodesize = 3, nsplit = 0, samptype = "swr",
    importance = importance, block.size = if (importance == "none") NULL else 1,
    na.action = "na.impute"
  )
  predictions <- function(forest) predict(forest, X, na.action = "na.impute")
  permuted <- "permute"
}

report <- function(name, value) cat(sprintf("%s\t%f\n", name, value))

if (args[5] == "subsample") {
  forest <- fit(permuted)
  report("subsample", cpu_seconds(function() subsample(
    forest, B = 100, block.size = 1, importance = "permute", subratio = exp(-1), verbose = FALSE
  )))
} else {
  writeLines("5", "/proc/self/clear_refs")
  before <- status_mb("VmRSS")
  first <- sum(system.time(forest <- fit())[1:2])
  report("memory", status_mb("VmHWM") - before)
  fitting <- if (first > 0.3) first else cpu_seconds(fit)
  report("fit", fitting)
  report("predict", cpu_seconds(function() predictions(forest)))
  # Both compute importance inside the fit, so it is timed as a difference. That magnifies noise,
  # so the two fits take turns, and the best time of each counts.
  turns <- max(1, min(10, floor(6 / fitting)))
  both <- replicate(turns, c(cpu_seconds(function() fit(permuted), 0.15), cpu_seconds(fit, 0.15)))
  report("importance", min(both[1, ]) - min(both[2, ], fitting))
}
