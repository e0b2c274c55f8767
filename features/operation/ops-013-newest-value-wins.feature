@OPS-013 @departure
Feature: The newest value always wins
  A call is never sent after a call of a higher record id that it could overwrite. Every newer call
  counts that OnBase accepted or may have, whatever became of its record. The first line that fits
  decides. If the older record first appeared after the newer had finished, it fails: Imaging may have
  restarted its ids. If both have the same keyword, custom query and key, the older call is skipped.
  If they may only overlap, it fails. So does one that would undo a newer change for which no call was
  made, because an operator dismissed it or it had no documents yet; and one that gives documents a
  key by which a newer change has already looked for them.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"

  Scenario: Both are processed, and Imaging lists the older one again
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
      | 2  | 7000001A | New |
    And Imaging ignores the marks of record 1
    And the keyword job has run
    When the keyword job runs
    Then it ends with exit code 0
    And OnBase is sent the values "OLD, NEW"
    And the history of record 1 says "No call for claim number 7000001A: record 2 has already sent a newer value. [OPS-013]"

  Scenario: An older record turns up while the newer one is not yet marked
    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And Imaging refuses to mark record 2
    And the keyword job has run
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    When the trouble is over
    And the program is started with "keywords --dry-run"
    Then the log says "a run would send 0 calls and mark 2 records"
    When the keyword job runs
    Then OnBase is sent the values "NEW"
    And only records 1, 2 are marked

  Scenario: An older record turns up after the newer one has finished
    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job has run
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "Imaging may have restarted its ids"
    And OnBase is sent the values "NEW"
    And the history of record 1 is "Listed, Decided, Failed"

  Scenario Outline: An id whose mark Imaging disowned returns, after another record has set the keyword
    Given these changes are queued:
      | id | claim    | from | to  |
      | 1  | 7000001A | Lee  | Old |
    And Imaging refuses to mark record 1
    And the keyword job has run
    And Imaging has deleted record 1
    And these changes are queued:
      | id | claim    | from | to  |
      | 2  | 7000001A | Old  | New |
    And the keyword job has run
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | from    | to  |
      | 1  | 7000001A | <prior> | Old |
    And the keyword job runs
    Then it ends with exit code 5
    And the error says "record 1: its call for claim number 7000001A could overwrite the newer ADJUSTER that record 2 sent"

    Examples:
      | prior |
      | New   |
      | Lee   |

  Scenario Outline: The older record is stuck on a wrong key, and is corrected
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
    And OnBase refuses calls for "7000009A"
    And the keyword job has run
    And the clock is <error> seconds wrong
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run and kept going
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    When the keyword job runs
    Then it ends with exit code 0
    And OnBase is sent the values "NEW"

    Examples:
      | error |
      | 0     |
      | -120  |
      | 120   |

  Scenario Outline: The newer record got part of the way, and is then dismissed
    Given these changes are queued:
      | id | claim    | and claim | to  |
      | 1  | 7000009A |           | Old |
      | 2  | 7000001A | 7000002A  | New |
    And OnBase refuses calls for "7000009A, 7000002A"
    And the keyword job has run and kept going
    When an operator dismisses record 2, because "Set by hand"
    And the trouble is over
    And these changes have been queued since:
      | id | claim   | to  |
      | 1  | <claim> | Old |
    And the keyword job runs
    Then it ends with exit code <code>
    And OnBase is sent the values "NEW"

    Examples:
      | claim    | code | because                           |
      | 7000001A | 0    | the newer call was accepted       |
      | 7000002A | 5    | the operator may have set the value |

  Scenario: The newer call may have arrived
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
      | 2  | 7000001A | New |
    And OnBase refuses calls for "7000009A"
    And OnBase's reply for "7000001A" is lost
    And the keyword job has run and kept going
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then OnBase is sent the values "NEW, NEW"

  Scenario: A newer call that OnBase refused stops nothing
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
      | 2  | 7000001A | New |
    And OnBase refuses every call
    And the keyword job has run and kept going
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then OnBase is sent the values "OLD, NEW"

  Scenario: The older record is stuck, missing from one listing, and then back
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
      | 2  | 7000001A | New |
    And OnBase refuses every call
    And the keyword job has run
    And Imaging has deleted record 1
    When the trouble is over
    And the keyword job runs
    And these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then it ends with exit code 0
    And OnBase is sent the values "NEW"
    And the status says "Nothing is stuck."

  Scenario Outline: What a corrected record may do, after a newer change went through
    Given these changes are queued:
      | id | doc type group | claim    | policy   | keyword   | to      | documents   |
      | 1  | LEGAL          | 7000001A |          | ADJUSTR   | Old     | 2           |
      | 2  | <group>        | <claim>  | <policy> | <keyword> | <value> | <documents> |
    And the keyword job has run and kept going
    And these changes are queued:
      | id | claim    | keyword  | to  |
      | 1  | 7000001A | ADJUSTER | Old |
    When the keyword job runs
    Then record 1 <fate>

    Examples:
      | group  | claim    | policy | keyword      | value    | documents | fate       | because                                    |
      | CLAIMS | 7000002A |        | ADJUSTER     | New      | 2         | is sent    | another claim                              |
      | CLAIMS | 7000001A |        | EXAMINER     | New      | 2         | is sent    | another keyword                            |
      | CLAIMS | 7000001a |        | adjuster     | New      | 2         | is skipped | letter case makes no difference            |
      | CLAIMS |          | 800123 | ADJUSTER     | New      | 2         | fails      | the policy's documents may be that claim's |
      | POLICY | 7000001A |        | ADJUSTER     | New      | 2         | fails      | two custom queries may share documents     |
      | CLAIMS | 7000001A |        | ADJUSTER     | New      | 0         | fails      | documents filed since have the newer value |
      | CLAIMS | 7000001A |        | ADJUSTER     | Old      | 0         | is sent    | the newer value is the same                |

  Scenario Outline: A newer change has moved documents to or from the older record's claim
    Given these changes are queued:
      | id | claim    | keyword      | to       |
      | 1  | <claim>  | ADJUSTER     | Old      |
      | 2  | 7000001A | CLAIM NUMBER | 7000002A |
    And Imaging ignores the marks of record 1
    And the keyword job has run
    When the keyword job runs
    Then record 1 <fate>

    Examples:
      | claim    | fate    |
      | 7000001A | fails   |
      | 7000002A | fails   |
      | 7000003A | is sent |

  Scenario: The journal is restored from before the newer call
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
      | 2  | 7000008A | Lee |
    And OnBase refuses calls for "7000009A, 7000008A"
    And the keyword job has run and kept going
    And the journal is backed up
    And these changes are queued:
      | id | claim    | to  |
      | 3  | 7000001A | New |
    And the keyword job has run and kept going
    And that backup is restored and adopted
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs and keeps going
    Then the error says "record 1: it is older than the journal's restore"
    And OnBase is sent the values "NEW, LEE"

  Scenario: A lost call from before a restore is not repaired
    Given the site reads OnBase back
    And OnBase loses the next call for "7000001A"
    And 1 change is queued
    And the keyword job has run
    And the journal is backed up
    And the keyword job has run
    And that backup is restored and adopted
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the log says "Record 1 is not repaired: it is older than the journal's restore"
    And OnBase is called 1 time

  Scenario Outline: A renumbering does not follow a newer change that needed the new number
    Given document counting is on
    And these changes are queued:
      | id | claim    | keyword      | from     | to       | documents   |
      | 11 | 7000018A | CLAIM NUMBER | 7000018A | 7000018B | 2           |
      | 12 | 7000019A | ADJUSTER     | Lee      | New      | <documents> |
    And OnBase refuses calls for "7000018A"
    And the keyword job has run and kept going
    When these changes have been queued since:
      | id | claim    | keyword      | from     | to       |
      | 11 | 7000011A | CLAIM NUMBER | 7000011A | 7000019A |
    And the keyword job runs and keeps going
    Then record 11 fails
    And the error says "would give documents claim number 7000019A, too late for the newer ADJUSTER that record 12"

    Examples:
      | documents |
      | 2         |
      | 0         |

  Scenario: A renumbering that was accepted in time may be repeated
    Given these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 11 | 7000011A | CLAIM NUMBER | 7000011A | 7000019A |
      | 12 | 7000019A | ADJUSTER     | Lee      | New      |
    And Imaging ignores the marks of record 11
    And the keyword job has run and kept going
    When the keyword job runs and keeps going
    Then record 11 is sent
