@OPS-012 @addition
Feature: A backup is one verified file, which can be made while the jobs run
  The command backup writes one new file and verifies it (AUD-003). If the journal fails
  verification, it writes nothing and ends with exit code 4. It never overwrites an earlier backup.

  Scenario: A backup in the middle of a run holds all that was stored by then
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And a backup is taken during the call for "7000002A"
    When the keyword job runs
    Then it ends with exit code 0
    And an auditor who has only the backup can verify it, and finds "7000002A" in it
