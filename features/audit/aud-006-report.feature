@AUD-006 @addition
Feature: A control report tells how things stood at the end of a period
  The report reads the same whenever it is made. It is verified and rolled forward as an export is
  (AUD-004). Its exceptions are the problems that the status showed during the period (OPS-009),
  each with its cause, its age, and who closed it and why.

  It also shows how long changes took, what read-back found, the claims sent for deletion, the legal
  holds, the runs, each change of settings, and each operator's actions. In the examples, "..."
  stands for any text.

  Background:
    Given the custom queries are "CLAIMS|Claims Query"
    And it is 2025-03-02 09:00

  Scenario: The report shows how long changes took, and how long the rest have waited
    Given these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | ADJUSTER |
      | 2  | 7000002A | ADJUSTER |
      | 3  | 7000003A | ADJUSTER |
      | 4  | 7000004A | ADJUSTER |
    And OnBase refuses calls for "7000003A"
    And the keyword job has run
    When the trouble is over
    And it is 2025-03-02 11:30
    And the program is started with "keywords --limit 1"
    And the auditor reports on March
    Then the report's table "From queued to sent" is:
      | Keyword  | Records | Median         | Longest            | The slowest |
      | ADJUSTER | 3       | under a minute | 2 hours 30 minutes | record 3    |
    And the report's table "Still open at the end" is:
      | Keyword  | Records | Longest wait     | The oldest |
      | ADJUSTER | 1       | 29 days 15 hours | record 4   |

  Scenario: A legal hold that came too late is an exception
    Given the claims "05000001B, 05000002B" are due
    And a legal hold on "05000002B", because "In time"
    And the retention job has run
    When an operator places a legal hold on "05000001B", because "Litigation"
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | About           | State | Cause                            |
      | claim 05000001B | open  | ...had already been sent...      |
