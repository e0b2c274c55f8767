@OPS-003 @departure
Feature: A run can keep going past a failed record, without ever reordering a keyword
  A later record is held if it could touch the same keyword on the same document as a failed or held one.

  Scenario Outline: Record 1 fails to set the adjuster of claim 7000001A
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | policy   | keyword   |
      | 1  | LEGAL          | 7000001A |          | ADJUSTER  |
      | 2  | CLAIMS         | <claim>  | <policy> | <keyword> |
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And record 2 is <fate>

    Examples:
      | claim    | policy | keyword      | fate   | because                                    |
      | 7000001A |        | ADJUSTER     | held   | same keyword, same claim                   |
      | 7000001a |        | adjuster     | held   | letter case makes no difference            |
      | 7000002A |        | ADJUSTER     | marked | another claim                              |
      | 7000001A |        | EXAMINER     | marked | another keyword                            |
      |          | 800123 | ADJUSTER     | held   | the policy's documents may be that claim's |
      |          | 800123 | CLAIM NUMBER | held   | it changes what record 1 searches by       |

  Scenario: A held record holds others in turn
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | policy |
      | 1  | LEGAL          | 7000001A |        |
      | 2  | CLAIMS         |          | 800123 |
      | 3  | CLAIMS         | 7000002A |        |
    When the keyword job runs and keeps going
    Then the history of record 3 says "so as not to overtake record 1"

  Scenario: An update with no documents still counts
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | documents |
      | 1  | LEGAL          | 7000001A | 1         |
      | 2  | CLAIMS         | 7000001A | 0         |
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
      | synchronous  | refuses the sign-in                |
      | synchronous  | answers nothing, not even a probe  |

  Scenario Outline: Records that OnBase cannot take are no outage, and starve nothing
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
