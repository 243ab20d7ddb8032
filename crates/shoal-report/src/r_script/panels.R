# One row for each panel of each trial.
by_panel <- function(data) {
  panels <- panels_of(data)
  trial <- rep(seq_len(nrow(data)), lengths(panels))
  data <- data[trial, ]
  data$trial <- factor(trial)
  data$panel <- unlist(panels)
  data$position <- factor(sequence(lengths(panels)))
  data$picked <- as.numeric(data$panel == data$choice)
  data
}

# lme4 has no model of one pick among several. A Poisson model of each panel is the same model,
# if each trial has a free intercept. A random one whose standard deviation is held at 10 is as good
# as free, and far quicker to fit than a fixed one.
fit_picks <- function(terms, data) {
  formula <- formula_of("picked", c(terms, "(1 | trial)"))
  held <- match("trial", names(suppressMessages(lme4::glFormula(formula, data, poisson))$reTrms$cnms))
  optimizer <- function(fn, par, lower, upper, control, ...) {
    with_held <- function(free) append(free, 10, held - 1)
    if (length(par) == 1) return(list(par = 10, fval = fn(10), conv = 0))
    best <- lme4::nloptwrap(par[-held], function(free) fn(with_held(free)), lower[-held], upper[-held])
    best$par <- with_held(best$par)
    best
  }
  control <- lme4::glmerControl(optimizer = optimizer, calc.derivs = FALSE)
  noting(lme4::glmer(formula, data, poisson, control = control))
}
