@OPS-023 @departure
Feature: A repair sends a lost call again, and nothing else
  It takes the keyword job's own path, with its lock, its pause and its ordering rule, and marks
  nothing. It then waits for the workflow, and reads the repair back.

  Background:
    Given the custom queries are "CLAIMS|Claims Query"
    And the site reads OnBase back
    And claim "7000001A" has 2 documents

  Scenario: A claim's documents were left open
    Given its "CLAIM SECURED FLAG" changed from "" to "R"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the error says "None is lost any longer"
    And OnBase is sent the values "Y, Y"
    And the findings of record 1 are "Lost, Confirmed"
    And only record 1 is marked
    When OnBase is read back
    Then it ends with exit code 0
    And a monitor is told that the jobs are healthy

  Scenario: A repair is read back only when the workflow has had its time
    Given the site reads OnBase back, 300 seconds after a call
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next 2 calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired 5 minutes later
    Then the job waited 300, 300 seconds
    And the findings of record 1 are "Lost, Lost, Confirmed"

  Scenario: A call is sent again twice at most
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next 9 calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    And OnBase is read back and repaired
    Then OnBase is called 3 times
    And the log says "it has been sent again twice"

  Scenario: OnBase refuses the repair, and an operator dismisses it
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And OnBase refuses every call
    When OnBase is read back and repaired
    Then it ends with exit code 5
    When an operator dismisses record 1, because "The documents are frozen"
    And the trouble is over
    And the keyword job runs
    And OnBase is read back and repaired
    Then OnBase is called 1 time
    And the log says "an operator dismissed its repair"

  Scenario Outline: A repair never opens secured documents
    Given its "<flag>" changed from "R" to ""
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then OnBase is called 1 time
    And the status says "a repair never turns a secured flag to N"

    Examples:
      | flag                |
      | CLAIM SECURED FLAG  |
      | Policy Secured Flag |

  Scenario Outline: Only a lost call is repaired
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is <first> and <second>
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And OnBase is called 1 time

    Examples:
      | first          | second         |
      | "LEE"          | "ROE"          |
      | "LEE + OKAFOR" | "LEE + OKAFOR" |

  Scenario: Someone has changed the documents since the call was found lost
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And OnBase is read back
    And the "ADJUSTER" of those documents is "ROE" and "LEE"
    When OnBase is read back and repaired
    Then the findings of record 1 are "Lost, Changed"
    And OnBase is called 1 time

  Scenario Outline: A newer record was set by hand and dismissed
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And these changes are queued:
      | id | doc type group | <by>  | from   | to  |
      | 2  | LEGAL          | <key> | Okafor | Lee |
    And the keyword job has run
    And the "ADJUSTER" of those documents is "LEE" and "LEE"
    When an operator dismisses record 2, because "Set by hand"
    And the keyword job runs
    And OnBase is read back and repaired
    Then the findings of record 1 are "Unknown"
    And OnBase is called 1 time

    Examples:
      | by     | key      |
      | claim  | 7000001A |
      | policy | 800123   |

  Scenario: A newer call leaves between the reading and the repair
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And these changes are queued:
      | id | claim    | from   | to    |
      | 2  | 7000001A | Okafor | Patel |
    And the keyword job runs just before the repair
    When OnBase is read back and repaired
    Then OnBase is sent the values "OKAFOR, PATEL"

  Scenario: A repair does not run beside the keyword job
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And another keyword run is in progress
    When OnBase is read back and repaired
    Then it ends with exit code 3
    And the findings of record 1 are "Lost"
    And OnBase is called 1 time
