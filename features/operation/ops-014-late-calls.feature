@OPS-014 @departure
Feature: A call in doubt is given time to finish, before another value follows it
  OnBase may still be at work on a call that was never answered. So a conflicting call with another
  value waits until the timeout has passed since the doubt was last recorded.

  Background:
    Given the timeout is 60 seconds
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |

  Scenario Outline: The first call takes effect 3 seconds late, and the job runs again at once
    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And OnBase spends 3 seconds on the next call, <meanwhile>
    And the keyword job has run
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the log says "a call in doubt for claim number 7000001A may still be at work"

    Examples:
      | meanwhile                 |
      | and the job is killed     |
      | and its reply is lost     |

  Scenario: A proxy answers "unavailable" after passing the call on
    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And OnBase spends 3 seconds on the next call, and a proxy answers 503
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the history of record 1 says "An earlier try may have arrived too"

  Scenario: The doubt outlives its record
    Given OnBase spends 3 seconds on the next call, and the job is killed
    And the keyword job has run 2 times
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the history of record 1 says "The run was interrupted during the call for claim number 7000001A"

  Scenario Outline: No wait where none is needed
    Given OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And <seconds> seconds pass
    And these changes are queued:
      | id | claim   | to      |
      | 2  | <claim> | <value> |
    When the keyword job runs
    Then it ends with exit code 0
    And the job did not wait

    Examples:
      | seconds | claim    | value | because               |
      | 61      | 7000001A | New   | the timeout has passed |
      | 0       | 7000002A | New   | another claim         |
      | 0       | 7000001A | Old   | the same value        |

  Scenario: A clock that was set back does not lengthen the wait
    Given OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And the clock is -3600 seconds wrong
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then the job waited up to 60 seconds

  Scenario Outline: A clock that has jumped ahead does not shorten it
    Given the clock is <first> seconds wrong
    And OnBase spends 3 seconds on the next call, and <meanwhile>
    And the keyword job has run
    And the clock is <second> seconds wrong
    And the keyword job has run
    And the clock is <third> seconds wrong
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the job waited up to 60 seconds

    Examples:
      | first | second | third | meanwhile         |
      | -120  | 0      | 0     | its reply is lost |
      | -120  | -120   | 0     | its reply is lost |
      | 0     | 3600   | 7200  | its reply is lost |
      | 0     | -120   | 0     | the job is killed |

  Scenario: A jump is forgotten once the timeout has passed
    Given the clock is -120 seconds wrong
    And OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And the clock is 0 seconds wrong
    And the keyword job has run
    And 61 seconds pass
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then the job did not wait

  Scenario: The clock jumps ahead during the run that must wait
    Given OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And the clock becomes 120 seconds wrong during the next listing
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then the job waited up to 60 seconds

  Scenario: The clock is behind only for the end of the run that meets the doubt
    Given the clock becomes -120 seconds wrong during the next listing
    And OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And the clock is 0 seconds wrong
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then the job waited up to 60 seconds
