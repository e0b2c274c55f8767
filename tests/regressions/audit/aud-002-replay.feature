@AUD-002
Feature: Further cases of AUD-002
  The rule is stated in features/audit/aud-002-replay.feature.

  Background:
    Given document counting is on
    And these changes are queued:
      | id | claim    | keyword            | from | to     | documents |
      | 1  | 7000001A | ADJUSTER           | Lee  | Okafor | 2         |
      | 2  | 7000002A | CLAIM SECURED FLAG | O    | T      | 2         |
      | 3  | 7000003A | CLAIM SECURED FLAG | O    | R      | 2         |
      | 4  | 7000004A | ADJUSTER           | Lee  | Patel  | 0         |
    And the keyword job has run

  Scenario: A rule has changed since
    Given the code "T" no longer secures a claim
    When the auditor replays the journal
    Then it ends with exit code 4
    And the replay names only record 2

  Scenario: What was sent is not what was decided
    Given someone changes "OKAFOR" to "MALLORY" in the journal's record of a call
    When the auditor replays the journal
    Then it ends with exit code 4
    And the replay names only record 1
