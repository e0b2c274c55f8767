@OPS-003
Feature: Further cases of OPS-003
  The rule is stated in features/operation/ops-003-keep-going.feature.

  Scenario: A value that OnBase refuses does not hold up the next one for that claim
    Given these changes are queued:
      | id | claim    | to   |
      | 1  | 7000001A | Bad  |
      | 2  | 7000001A | Good |
    And OnBase refuses the next call
    When the keyword job runs and keeps going
    And the keyword job runs
    Then OnBase is sent the value "GOOD"
    And record 1 is skipped

  Scenario: A record that waits for a held record is held too
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | policy | to     |
      | 1  | LEGAL          | 7000001A | 800123 | Okafor |
      | 2  | CLAIMS         |          | 800123 | Patel  |
      | 3  | CLAIMS         | 7000002A | 800123 | Reyes  |
    When the keyword job runs and keeps going
    Then the history of record 3 says "so as not to overtake record 1"

  Scenario: An update with no documents still counts
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | to     | documents |
      | 1  | LEGAL          | 7000001A | Okafor | 1         |
      | 2  | CLAIMS         | 7000001A | Patel  | 0         |
    When the keyword job runs and keeps going
    Then record 2 is held

  Scenario: A record with no keyword holds those that share a key with it
    Given these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | nothing  |
      | 2  | 7000001A | EXAMINER |
      | 3  | 7000002A | EXAMINER |
    When the keyword job runs and keeps going
    Then only record 3 is marked

  Scenario: After the fix, the held records follow in order
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | to     |
      | 1  | LEGAL          | 7000001A | Okafor |
      | 2  | CLAIMS         | 7000001A | Patel  |
    And the keyword job has run and kept going
    And the keyword job has run and kept going
    When the custom queries become "CLAIMS|Claims Query~LEGAL|Legal Query"
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, PATEL"
    And the history of record 2 is "Listed, Held, Decided, Attempted, Sent, Processed"

  Scenario Outline: Five records in a row that cannot get through are an outage
    Given the job is in <mode> mode
    And 30 changes are queued
    And OnBase <trouble>
    When the keyword job runs and keeps going
    Then the error says "OnBase failed 5 times in a row"
    And record 30 still waits

    Examples:
      | mode         | trouble                            |
      | synchronous  | cannot be reached                  |
      | asynchronous | cannot be reached                  |
      | synchronous  | answers nothing, not even a probe  |

  Scenario: A refused sign-in ends the run at once, since more tries could lock the account
    Given 30 changes are queued
    And OnBase refuses the sign-in
    When the keyword job runs and keeps going
    Then the error says "refused the sign-in"
    And record 2 still waits

  Scenario Outline: Records that OnBase refuses are no outage, and later records still go
    Given the job is in <mode> mode
    And 35 changes are queued
    And OnBase meets each of the first 30 with <answer>
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And only records 31, 32, 33, 34, 35 are marked

    Examples:
      | mode         | answer                          |
      | synchronous  | a fault with a reference number |
      | asynchronous | a fault with a reference number |
      | synchronous  | a bare 500                      |
      | asynchronous | a bare 500                      |
      | synchronous  | silence                         |

  Scenario: One record counts once, however many of its calls fail
    Given the job is in asynchronous mode
    And record 1 has 10 updates, none of which gets through
    And these changes are queued:
      | id | claim    | keyword  |
      | 2  | 7000002A | EXAMINER |
    When the keyword job runs and keeps going
    Then only record 2 is marked

  Scenario: A record that fails as before is journaled once
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    |
      | 1  | LEGAL          | 7000001A |
    And the keyword job has run
    When the keyword job runs
    Then it ends with exit code 5
    And the history of record 1 is "Listed, Failed"

  Scenario: A failed mark holds back no call, only the marks that conflict with it
    Given document counting is on
    And these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
      | 2  | 7000001A | Patel  |
      | 3  | 7000002A | Lee    |
    And Imaging refuses to mark record 1
    When the keyword job runs and keeps going
    Then OnBase is sent the values "OKAFOR, PATEL, LEE"
    And only record 3 is marked
