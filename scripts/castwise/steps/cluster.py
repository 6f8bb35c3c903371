"""Finds the alloys and the families of alloys among the compositions."""

import pandas as pd

from castwise.schema import Schema
from castwise.steps.job import Job
from castwise.validation.clusters import find_families
from castwise.validation.groups import family_names, fill_unmeasured, same_alloys


def run(job: Job) -> None:
    features, schema = job.read("features"), Schema.from_json(job.read("schema"))
    composition = fill_unmeasured(schema.composition(features))
    alloys = same_alloys(composition)
    families = find_families(composition, alloys, job.settings.clusters, job.settings.validation.folds)
    members = features[[feature.name for feature in schema.elements]].groupby(families.labels)
    means = members.mean()
    means.insert(0, "rows", members.size())
    means.insert(0, "family", family_names(means.index))
    job.write(
        kinship=pd.DataFrame({"alloy": alloys, "family": families.labels}),
        clustering={"findings": families.findings},
        cluster_scores=families.scores,
        cluster_means=means,
        dendrogram=families.dendrogram,
    )
