"""The MCP server's prompts. Each tells a coding agent how to use the tools for one job."""

_REPORT = (
    "If the outcome is `uncertain` or `unverified`, say so, and do not choose in the judges' place. "
    "The judges' opinion is no substitute for running the tests."
)


def compare_patches(task: str, patches: str = "the patches under discussion") -> str:
    """Choose the best of several patches for one task."""
    return (
        f"Choose the best of {patches} for this task:\n\n{task}\n\n"
        "1. Read each patch in full, and run its tests if you can.\n"
        "2. Call `rank` with one candidate for each patch: its diff, followed by its own test output. Give the "
        "task, and put evidence that bears on them all in `sources`.\n"
        "3. Use three to five criteria that can be checked, such as whether it removes the cause, whether it "
        "breaks other behaviour, and whether the tests show it.\n"
        f"4. Report the winner, its lead on each criterion, and where the judges disagree. {_REPORT}"
    )


def audit_candidate(task: str, candidate: str = "the work under discussion") -> str:
    """Grade one patch, plan or answer against its requirements."""
    return (
        f"Audit {candidate} against this task:\n\n{task}\n\n"
        "1. Turn each requirement of the task into a criterion, and weight those that matter most.\n"
        "2. Call `rank` with the full text as the only candidate, and logs or test output in `sources`.\n"
        f"3. Report the score, and the weakest criteria with the judges' reasons. {_REPORT}"
    )


def run_ensemble(task: str, judges: str = "all of the server's judges") -> str:
    """Have several models rank the candidates, and see where they differ."""
    return (
        f"Rank the candidates for this task, using {judges}:\n\n{task}\n\n"
        "1. Call `rank` with every candidate in full, those `judges` (with weights, if some count for more), "
        "and `repeats` of 4.\n"
        "2. Report the winner, each model's scores from `details.models`, and the pairs on which their votes "
        f"differ. Models err together, so agreement proves little; disagreement is a reason to look. {_REPORT}"
    )
