# Fits a mixed model to each block of a study, as a check on Shoal's report. Shoal wrote this script.
# Run it with `Rscript FILE.R`, or open it in RStudio and press Source.
#
# How to compare it with the report:
# - Shoal does not fit these models. It asks the same questions by other methods, so expect close
#   estimates and like intervals, and not the same digits.
# - Each p here stands alone. The report corrects its main questions together, so its p can be larger.
# - Log-odds and Bradley-Terry values are those of a typical person and clip. The report averages
#   over people and clips, so its values lie nearer 0 where those differ much.
# - With few clips, the z that glmer and clmm print finds effects too often. So it is set against t,
#   with as many degrees of freedom as there are clips less one, or people less one if that is fewer.
# - Conditions are pooled, as in the report's main questions. To test them, add "level:condition" to
#   a model's `terms`.
# - A singular fit has put a variance at 0. That is usual in a small study, and its estimates stand.
