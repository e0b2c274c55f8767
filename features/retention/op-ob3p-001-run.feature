@OP-OB3P-001
Feature: A retention run lists the claims that are due, and archives and marks them in batches
  The job sends closed claims to OnBase for deletion. That cannot be undone, so it sends a batch at
  most once, and leaves a claim alone when in doubt. A run takes these steps:

  - It takes the job's lock (DEP-006), and holds the claims in the hold file, if there is one.
  - It lists the claims that are due (BR-OB3P-001), and logs each (BR-OB3P-003). It also lists the
    earlier dates that no run has completed (DEP-013). With nothing due, it ends (BR-OB3P-006).
  - It leaves out claims that are archived (DEP-003), in doubt (DEP-009) or held (DEP-012), and
    stops if the rest are too many (DEP-010).
  - It repeats any marks that failed in earlier runs.
  - It splits the claims into batches (BR-OB3P-002), and sees that OnBase answers.
  - It archives each batch (BR-OB3P-004), and then marks it (BR-OB3P-005, BR-OB3P-008).

  A failure ends the run with exit code 5 (BR-OB3P-007). The steps that cite a DEP rule are not in
  the legacy specification.

  Scenario: Three claims are due, and the batch size is two
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "2"
    When the retention job runs
    Then the log has the line "Processing 3 claims in 2 batch(es) of up to 2."
    And OnBase archives "05000001B, 05000002B" and "05000003B"
    And the order of work is "archive, mark, archive, mark"
    And it ends with exit code 0
