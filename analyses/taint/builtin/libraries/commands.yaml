# pflag, cobra, viper and the three versions of urfave/cli.
version: 1

sources:
  - label: &argument a command-line argument
    with: args
    function:
      - github.com/spf13/pflag.{,FlagSet.}{,Get}{String,StringSlice,StringArray,StringToString,BytesHex,BytesBase64,Int,Int64,Uint,Uint64,Bool}{,P}
      - github.com/spf13/pflag.{,FlagSet.}Arg{,s}
      - github.com/urfave/cli*.{Context,Command}.{,Global}{String,StringSlice,StringMap,StringArg,StringArgs,Generic,Value,Args,Int,Int64,Bool}
      - github.com/urfave/cli/v2.Context.Path
  - label: *argument
    with: args
    function: github.com/spf13/pflag.{,FlagSet.}*Var{,P,PF}
    to: 0
  - label: *argument
    with: args
    type: "[]string"
    beside: github.com/spf13/cobra.Command
    entry: true
  # These call the functions of a command, which see the flags that they have captured.
  - label: *argument
    with: args
    function: github.com/spf13/cobra.Command.Execute*
    to: [receiver.Run, receiver.RunE]
  - label: *argument
    with: args
    function: github.com/spf13/cobra.Command.AddCommand
    to: [arguments.Run, arguments.RunE]
  - label: a setting
    with: env
    function: github.com/spf13/viper.{,Viper.}{Get,GetString*,AllSettings}
  - label: a setting
    with: env
    function: github.com/spf13/viper.{,Viper.}Unmarshal{,Key,Exact}
    to: rawVal
    tag: mapstructure

sanitizers:
  - type: github.com/spf13/cobra.Command
  - field: github.com/spf13/cobra.Command.*

# A setting that the program changes is found under its own key alone.
stores:
  - put: github.com/spf13/viper.Viper.Set{,Default}
    key: key
    value: value
  - get: github.com/spf13/viper.Viper.{Get,GetString*}
    key: key
