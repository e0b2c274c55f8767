@OPS-013 @departure
Feature: The newest value always wins
  A record can come to be sent after a newer one, for example because Imaging corrected it. Each of
  its calls is then compared with the newer calls that OnBase accepted, or may have.

  A call that a newer one has replaced, with the same keyword, custom query and key, is skipped. One
  that cannot touch the same keyword on the same documents is sent. Any other fails, for a person to
  settle, unless it only repeats a call that OnBase has already accepted.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"

  Scenario Outline: Record 1 is corrected after record 2 has gone through
    Given these changes are queued:
      | id | doc type group | claim    | policy   | keyword   | to      | documents   |
      | 1  | LEGAL          | 7000001A | 800123   | ADJUSTR   | Old     | 2           |
      | 2  | <group>        | <claim>  | <policy> | <keyword> | <value> | <documents> |
    And the keyword job has run and kept going
    When these changes have been queued since:
      | id | claim    | policy | keyword  | to  |
      | 1  | 7000001A | 800123 | ADJUSTER | Old |
    And the keyword job runs
    Then record 1 <fate>

    Examples:
      | group  | claim    | policy | keyword  | value | documents | fate       | because                                    |
      | CLAIMS | 7000001A |        | ADJUSTER | New   | 2         | is skipped | the newer call has replaced it             |
      | CLAIMS | 7000002A |        | ADJUSTER | New   | 2         | is sent    | another claim                              |
      | CLAIMS | 7000001A |        | EXAMINER | New   | 2         | is sent    | another keyword                            |
      | POLICY | 7000001A |        | ADJUSTER | Old   | 2         | is sent    | the same value                             |
      | CLAIMS |          | 800999 | ADJUSTER | New   | 2         | is sent    | not that claim's policy                    |
      | CLAIMS |          | 800123 | ADJUSTER | New   | 2         | fails      | the policy's documents include the claim's |
      | POLICY | 7000001A |        | ADJUSTER | New   | 2         | fails      | two custom queries may share documents     |
      | CLAIMS | 7000001A |        | ADJUSTER | New   | 0         | fails      | documents filed since have the newer value |

  Scenario: The claim has been renumbered meanwhile
    Given these changes are queued:
      | id | doc type group | claim    | keyword      | from     | to       |
      | 1  | LEGAL          | 7000009A | ADJUSTER     | Lee      | Old      |
      | 2  | CLAIMS         | 7000001A | CLAIM NUMBER | 7000001A | 7000002A |
    And the keyword job has run and kept going
    When these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then record 1 fails
    And the error says "could find other documents than it was meant for"

  Scenario: An older id first appears after a newer one has finished
    Imaging may have restarted its ids, and then a silent skip would lose updates.

    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run
    When these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then record 1 fails
    And the error says "Imaging may have restarted its ids"

  Scenario: A restored journal may have lost the newer call
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
    And OnBase refuses calls for "7000009A"
    And the keyword job has run
    And the journal is backed up
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run and kept going
    And that backup is restored and adopted
    When these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then the error says "record 1: it is older than the journal's restore"
    And OnBase is sent the values "NEW"
