# A search: a panel's appeal is quadratic in its settings, and each person has slopes of their own.
# The report also allows for careless picks and a lopsided peak, so its intervals are usually wider.
fit_search <- function(data, block) {
  parts <- split(data, trimws(paste(data$condition, data$group)))
  for (part in seq_along(parts)) {
    if (length(parts) > 1) say("\n-- ", names(parts)[part])
    fit_surface(by_panel(parts[[part]]), block$ranges)
  }
}

fit_surface <- function(data, ranges) {
  # x1, x2 ... are the settings, from -1 to 1 over their ranges. A wide range goes by its logarithm.
  x <- paste0("x", seq_len(nrow(ranges)))
  along <- function(value, key) if (ranges$is_logarithmic[key]) log(value) else value
  ends <- function(key) along(c(ranges$low[key], ranges$high[key]), key)
  setting <- function(place, key) {
    value <- mean(ends(key)) + place * diff(ends(key)) / 2
    if (ranges$is_logarithmic[key]) exp(value) else value
  }
  value_in <- function(words, key) as.numeric(words[match(ranges$key[key], words) + 1])
  panels <- strsplit(tolower(data$panel), "[ =]+")
  for (key in seq_along(x)) {
    data[[x[key]]] <- 2 * (along(vapply(panels, value_in, 0, key), key) - mean(ends(key))) / diff(ends(key))
  }
  products <- if (length(x) > 1) combn(x, 2, paste, collapse = ":")
  surface <- c(x, paste0("I(", x, "^2)"), products)
  slopes <- if (can_vary(data$participant[data$picked == 1])) paste0("(0 + ", x, " | participant)")
  model <- fit_picks(c(surface, slopes), data)
  show_spread(model)

  best_of <- function(effects) {
    square <- diag(effects[length(x) + seq_along(x)], length(x))
    square[lower.tri(square)] <- effects[-seq_len(2 * length(x))]
    appeal <- function(place) sum(effects[seq_along(x)] * place) + drop(place %*% square %*% place)
    corners <- as.matrix(expand.grid(rep(list(-1:1), length(x))))
    start <- corners[which.max(apply(corners, 1, appeal)), ]
    best <- optim(start, appeal, method = "L-BFGS-B", lower = -1, upper = 1, control = list(fnscale = -1))
    mapply(setting, best$par, seq_along(x))
  }
  effects <- fixed_effects(model)[surface]
  root <- chol(covariance(model)[surface, surface])
  draws <- rbind(replicate(1000, best_of(effects + drop(rnorm(length(effects)) %*% root))))
  show("The best value of each setting, with an interval from 1,000 draws of the fitted surface", data.frame(
    best = best_of(effects), low = apply(draws, 1, quantile, alpha / 2),
    high = apply(draws, 1, quantile, 1 - alpha / 2), row.names = ranges$key
  ))
  all <- names(fixed_effects(model))
  for (key in seq_along(x)) {
    own <- diag(length(all))[grepl(x[key], all, fixed = TRUE), , drop = FALSE]
    test(paste("Any effect of", ranges$key[key]), model, own, function(weights) degrees_of_freedom(data))
  }
}
